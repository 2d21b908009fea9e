//go:build ignore

// Answers the questions that driver.c answers, with Go's regexp.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"regexp"
)

func main() {
	var questions [][]string
	if err := json.NewDecoder(os.Stdin).Decode(&questions); err != nil {
		log.Fatal(err)
	}
	for _, question := range questions {
		answer := "refused"
		if compiled, err := regexp.Compile(question[0]); err == nil {
			answer = ""
			for _, text := range question[1:] {
				answer += fmt.Sprint(compiled.FindStringIndex(text))
			}
		}
		fmt.Println(answer)
	}
}

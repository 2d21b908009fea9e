// Command types is the least Go program that can decode every kind. Its size is what is measured.
package main

import (
	"fmt"
	"log"
	"os"

	"occonfig.example/occonfig/scheme"
	"sigs.k8s.io/yaml"
)

func main() {
	object := scheme.New(os.Args[1], os.Args[2])
	if err := yaml.Unmarshal([]byte(os.Args[3]), object); err != nil {
		log.Fatal(err)
	}
	fmt.Println(object)
}

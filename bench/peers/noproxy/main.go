// Command noproxy answers for tests/python whether Go sends a URL through a proxy. It reads a JSON
// list of [NO_PROXY, URL] and writes a list of booleans.
package main

import (
	"encoding/json"
	"log"
	"net/url"
	"os"

	"golang.org/x/net/http/httpproxy"
)

func main() {
	var cases [][2]string
	if err := json.NewDecoder(os.Stdin).Decode(&cases); err != nil {
		log.Fatal(err)
	}
	var answers []bool
	for _, each := range cases {
		target, err := url.Parse(each[1])
		if err != nil {
			log.Fatal(err)
		}
		config := httpproxy.Config{HTTPProxy: "http://p", HTTPSProxy: "http://p", NoProxy: each[0]}
		proxy, _ := config.ProxyFunc()(target)
		answers = append(answers, proxy != nil)
	}
	if err := json.NewEncoder(os.Stdout).Encode(answers); err != nil {
		log.Fatal(err)
	}
}

// Prints the API VIPs from the file that is named, or else from the default cluster.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"occonfig.example/occonfig"
	configv1 "occonfig.example/occonfig/v1"
)

func read() (*configv1.Infrastructure, error) {
	if len(os.Args) > 1 {
		return occonfig.Load[configv1.Infrastructure](os.Args[1], nil)
	}
	reader, err := occonfig.Connect(nil)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	return occonfig.Get[configv1.Infrastructure](context.Background(), reader, "cluster", nil)
}

func main() {
	infra, err := read()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(infra.GetStatus().GetPlatformStatus().GetOpenStack().GetAPIServerInternalIPs())
}

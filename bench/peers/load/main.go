// Loads an API server with plain HTTPS requests, and prints {"ns", "result"}: the time for one
// request, and how many succeeded.
//
//	load URL CA_FILE TOKEN_FILE get|write|watch PATH COUNT
package main

import (
	"bufio"
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const clients, watchers = 4, 200

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

type server struct {
	client     *http.Client
	url, token string
}

func (s *server) send(method, path, body string) io.ReadCloser {
	request := must(http.NewRequest(method, s.url+path, strings.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+s.token)
	request.Header.Set("Content-Type", "application/merge-patch+json")
	response := must(s.client.Do(request))
	if response.StatusCode != http.StatusOK {
		log.Fatalf("%s %s: %s", method, path, must(io.ReadAll(response.Body)))
	}
	return response.Body
}

// call says whether the answer holds `wanted`.
func (s *server) call(method, path, body, wanted string) bool {
	answer := s.send(method, path, body)
	defer answer.Close()
	return bytes.Contains(must(io.ReadAll(answer)), []byte(wanted))
}

var run = time.Now().UnixNano()

func mark(turn int) string { return fmt.Sprintf(`"%d-%d"`, run, turn) }

func (s *server) write(path string, turn int) bool {
	return s.call("PATCH", path, `{"metadata":{"annotations":{"turn":`+mark(turn)+`}}}`, mark(turn))
}

// inParallel returns how many of the calls were true.
func inParallel(workers, count int, work func(turn int) bool) int64 {
	var next, good atomic.Int64
	var group sync.WaitGroup
	for range workers {
		group.Add(1)
		go func() {
			defer group.Done()
			for turn := next.Add(1) - 1; turn < int64(count); turn = next.Add(1) - 1 {
				if work(int(turn)) {
					good.Add(1)
				}
			}
		}()
	}
	group.Wait()
	return good.Load()
}

// openWatches starts them from the object's present version.
func (s *server) openWatches(object string) (streams []*bufio.Reader) {
	var current struct {
		Metadata struct{ ResourceVersion string }
	}
	must(0, json.NewDecoder(s.send("GET", object, "")).Decode(&current))
	query := "?watch=true&resourceVersion=" + current.Metadata.ResourceVersion
	for range watchers {
		streams = append(streams, bufio.NewReader(s.send("GET", path.Dir(object)+query, "")))
	}
	return streams
}

// fanOut returns how many of the watches saw every update, in order.
func (s *server) fanOut(streams []*bufio.Reader, object string, count int) int64 {
	go inParallel(1, count, func(turn int) bool { return s.write(object, turn) })
	return inParallel(len(streams), len(streams), func(watcher int) bool {
		for turn := range count {
			if line, _ := streams[watcher].ReadString('\n'); !strings.Contains(line, mark(turn)) {
				return false
			}
		}
		return true
	})
}

func main() {
	authority := x509.NewCertPool()
	authority.AppendCertsFromPEM(must(os.ReadFile(os.Args[2])))
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: authority}, MaxIdleConnsPerHost: clients}
	s := &server{&http.Client{Transport: transport}, os.Args[1], string(must(os.ReadFile(os.Args[3])))}
	work, object, count := os.Args[4], os.Args[5], must(strconv.Atoi(os.Args[6]))

	var streams []*bufio.Reader
	if work == "watch" {
		streams = s.openWatches(object)
	}
	var good int64
	start := time.Now()
	switch work {
	case "get":
		good = inParallel(clients, count, func(int) bool { return s.call("GET", object, "", `"uid"`) })
	case "write":
		good = inParallel(1, count, func(turn int) bool { return s.write(object, turn) })
	case "watch":
		good = s.fanOut(streams, object, count)
	}
	fmt.Printf(`{"ns": %d, "result": %d}`+"\n", time.Since(start).Nanoseconds()/int64(count), good)
}

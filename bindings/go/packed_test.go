package occonfig_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
	"time"

	oc "occonfig.example/occonfig"
	configv1 "occonfig.example/occonfig/v1"
)

func mustGather() fstest.MapFS {
	files := fstest.MapFS{
		"a/namespaces/b/pods/c/c.yaml": {Data: []byte("{ never read")},
		"a/namespaces/b/pods/c/c.log":  {Data: make([]byte, 100_000)},
		"a/timestamp":                  {Data: []byte("2031-02-01 10:05:00.1 +0000 UTC m=+0.3\n")},
	}
	for _, file := range must(os.ReadDir(sample)) {
		path := "a/cluster-scoped-resources/config.openshift.io/" + file.Name()
		files[path] = &fstest.MapFile{Data: must(os.ReadFile(sample + file.Name()))}
	}
	return files
}

func packedForms() (plain, zipped, compressed []byte) {
	var a, b, c bytes.Buffer
	tarWriter, zipWriter, gzipWriter := tar.NewWriter(&a), zip.NewWriter(&b), gzip.NewWriter(&c)
	ok(tarWriter.AddFS(mustGather()))
	ok(tarWriter.Close())
	ok(zipWriter.AddFS(mustGather()))
	ok(zipWriter.Close())
	must(gzipWriter.Write(a.Bytes()))
	ok(gzipWriter.Close())
	return a.Bytes(), b.Bytes(), c.Bytes()
}

func openBytes(t *testing.T, content []byte) (*oc.Reader, error) {
	path := filepath.Join(t.TempDir(), "download")
	ok(os.WriteFile(path, content, 0o600))
	return oc.OpenArchive(path, nil)
}

func openPipe(content []byte) (*oc.Reader, error) {
	from, to, err := os.Pipe()
	ok(err)
	defer from.Close()
	go func() {
		to.Write(content)
		to.Close()
	}()
	return oc.OpenArchive(fmt.Sprintf("/dev/fd/%d", from.Fd()), nil)
}

func infrastructureOf(reader *oc.Reader) string {
	return at(must(oc.Get[configv1.Infrastructure](context.Background(), reader, "cluster", nil)), "")
}

func TestPackedArchivesGiveWhatTheDirectoryGives(t *testing.T) {
	directory := t.TempDir()
	ok(os.CopyFS(directory, mustGather()))
	unpacked := must(oc.OpenArchive(directory, nil))
	defer unpacked.Close()
	summary := must(unpacked.ArchiveSummary())
	same(t, summary.Captured.Format(time.RFC3339), "2031-02-01T10:05:00Z")

	plain, zipped, compressed := packedForms()
	for _, reader := range []*oc.Reader{
		must(openBytes(t, plain)), must(openBytes(t, zipped)), must(openBytes(t, compressed)),
		must(openPipe(compressed)),
	} {
		same(t, must(reader.ArchiveSummary()), summary)
		same(t, infrastructureOf(reader), infrastructureOf(unpacked))
		reader.Close()
	}

	text := must(openPipe(must(os.ReadFile(sample + "infrastructure.yaml"))))
	defer text.Close()
	same(t, infrastructureOf(text), infrastructureOf(unpacked))
}

func TestCutAndUnreadableArchives(t *testing.T) {
	plain, zipped, _ := packedForms()
	for _, length := range []int{len(plain) / 2, len(plain) - 1024} {
		reader := must(openBytes(t, plain[:length]))
		same(t, must(reader.ArchiveSummary()).Partial, true)
		infrastructureOf(reader)
		_, err := oc.Get[configv1.Build](context.Background(), reader, "cluster", nil)
		fails(t, err, oc.ErrIO, "cut short")
		reader.Close()
	}
	fails(t, errOf(openBytes(t, zipped[:len(zipped)-30])), oc.ErrIO, "its index cannot be read")
	fails(t, errOf(openBytes(t, []byte("\xfd7zXZ\x00"))), oc.ErrUnsupported, "xz")

	var huge bytes.Buffer
	ok(tar.NewWriter(&huge).WriteHeader(&tar.Header{Name: "config/proxy.json", Size: 1 << 30}))
	fails(t, errOf(openBytes(t, huge.Bytes())), oc.ErrLimit, "64 MiB")
}

func TestAFakeLoadsAPackedArchive(t *testing.T) {
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	ok(writer.AddFS(os.DirFS(sample)))
	ok(writer.Close())
	path := filepath.Join(t.TempDir(), "sample.zip")
	fake := must(oc.NewFake(nil))
	defer fake.Close()

	ok(os.WriteFile(path, packed.Bytes(), 0o600))
	ok(fake.Load(path))
	reader := must(fake.Open("", nil))
	defer reader.Close()
	infrastructureOf(reader)

	_, withABadFile, _ := packedForms()
	ok(os.WriteFile(path, withABadFile, 0o600))
	fails(t, fake.Load(path), oc.ErrSyntax, "c.yaml")
}

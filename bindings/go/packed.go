package occonfig

// #include <occonfig/pack.h>
import "C"

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"unsafe"
)

// A packer offers the files of one packed archive to the library, which keeps what matters.
type packer struct{ pack *C.occonfig_pack }

var errNotRegular = errors.New("in a packed archive, only regular files are read, and no links")

// packs reads those of the paths that are packed archives, or pipes, which can be looked at only
// once. The library opens the others itself.
func (c *call) packs(paths []string, groups *C.occonfig_strings) *C.occonfig_packs {
	var packs []*C.occonfig_pack
	for _, path := range paths {
		if pack := c.pack(path, groups); pack != nil {
			packs = append(packs, pack)
		}
	}
	return pin(c, C.occonfig_packs{len: size(len(packs)), items: pin(c, packs...)})
}

func (c *call) pack(path string, groups *C.occonfig_strings) *C.occonfig_pack {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.IsDir() {
		return nil
	}

	input := bufio.NewReaderSize(file, 1<<16)
	head, _ := input.Peek(512)
	format := C.GoString(C.occonfig_pack_detect(bytesOf(head), size(len(head))))
	isPipe := !info.Mode().IsRegular()
	if format == "" && !isPipe {
		return nil
	}
	if format == "xz" || format == "zstd" || format == "zip" && isPipe {
		fail(errorf(ErrUnsupported, "%s: Go cannot read %s here: unpack it first", path, format))
	}

	var pack *C.occonfig_pack
	c.check(C.occonfig_pack_new(&pack, c.text(path), groups, c.error))
	c.later(func() { C.occonfig_pack_free(pack) })
	p := packer{pack}
	switch format {
	case "":
		p.offer("", 0, func() (io.Reader, error) { return input, nil })
	case "zip":
		err = p.fromZip(file, info.Size())
	default:
		err = p.fromTar(input, format)
	}
	if err != nil {
		c.check(C.occonfig_pack_fault(pack, c.text(err.Error()), c.error))
	}
	return pack
}

func bytesOf(data []byte) *C.char { return (*C.char)(unsafe.Pointer(unsafe.SliceData(data))) }

// offer is a call of its own, so that nothing stays pinned for the files that have gone by.
func (p packer) offer(path string, length uint64, open func() (io.Reader, error)) {
	if err := p.tryOffer(path, length, open); err != nil {
		fail(err)
	}
}

func (p packer) tryOffer(path string, length uint64, open func() (io.Reader, error)) (err error) {
	c := begin()
	defer c.end(&err)
	var wanted C.size_t
	c.check(C.occonfig_pack_offer(&wanted, p.pack, c.text(path), C.uint64_t(length), c.error))
	if wanted == 0 {
		return nil
	}

	var data []byte
	content, fault := open()
	if fault == nil {
		data, fault = io.ReadAll(io.LimitReader(content, int64(wanted)))
	}
	if fault != nil {
		c.check(C.occonfig_pack_fault(p.pack, c.text(fault.Error()), c.error))
	} else {
		c.check(C.occonfig_pack_add(p.pack, bytesOf(data), size(len(data)), c.error))
	}
	return nil
}

// strictEnd makes an error of the end of the input, which a whole tar file is never read up to.
// archive/tar would take it for the end of the archive.
type strictEnd struct{ io.Reader }

func (s strictEnd) Read(into []byte) (int, error) {
	n, err := s.Reader.Read(into)
	if err == io.EOF && n == 0 {
		return 0, io.ErrUnexpectedEOF
	} else if err == io.EOF {
		return n, nil
	}
	return n, err
}

func (p packer) fromTar(input io.Reader, compression string) (err error) {
	switch compression {
	case "gzip":
		if input, err = gzip.NewReader(input); err != nil {
			return err
		}
	case "bzip2":
		input = bzip2.NewReader(input)
	}
	for archive := tar.NewReader(strictEnd{input}); ; {
		header, err := archive.Next()
		if err == io.EOF {
			return nil
		} else if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return err
		}
		if header.Name == "" || header.Typeflag == tar.TypeDir {
			continue
		}
		p.offer(header.Name, uint64(header.Size), func() (io.Reader, error) {
			if header.Typeflag == tar.TypeLink || !header.FileInfo().Mode().IsRegular() {
				return nil, errNotRegular
			}
			return archive, nil
		})
	}
}

func (p packer) fromZip(file io.ReaderAt, length int64) error {
	archive, err := zip.NewReader(file, length)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return fmt.Errorf("its index cannot be read: %w", err)
	}
	for _, member := range archive.File {
		if member.Name == "" || member.Mode().IsDir() {
			continue
		}
		p.offer(member.Name, member.UncompressedSize64, func() (io.Reader, error) {
			if !member.Mode().IsRegular() {
				return nil, errNotRegular
			}
			return member.Open()
		})
	}
	return nil
}

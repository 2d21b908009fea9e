package occonfig

// #include <occonfig/archive.h>
import "C"

import (
	"time"
	"unsafe"
)

// ArchiveOptions are for OpenArchive.
type ArchiveOptions struct {
	Paths   []string // more files and directories, read after the first
	Objects []any    // already in memory; they count as the last path
	Groups  []string // to serve besides config.openshift.io: CoreGroup is one, and "*" every group
}

// OpenArchive makes a read-only reader of a file, a directory of manifests, a must-gather or an
// Insights archive. They may be packed, as tar, tar.gz, tar.bz2 or zip; the standard library has no
// xz. The path may be "" if the options say what to serve.
func OpenArchive(path string, options *ArchiveOptions) (_ *Reader, err error) {
	c := begin()
	defer c.end(&err)
	options = orZero(options)
	groups := c.texts(each(options.Groups, serverGroup))
	packs := c.packs(append([]string{path}, options.Paths...), groups)
	return &Reader{c.openReader(func(reader **C.occonfig_reader) C.occonfig_code {
		return C.occonfig_archive_open(reader, c.optional(path), &C.occonfig_archive_options{
			size:    C.sizeof_occonfig_archive_options,
			paths:   c.texts(options.Paths),
			objects: c.objects(options.Objects),
			groups:  groups,
			packs:   packs,
		}, c.error)
	})}, nil
}

func serverGroup(group string) string {
	if group == CoreGroup {
		return ""
	}
	return group
}

// ArchiveSummary is what was found in an archive.
type ArchiveSummary struct {
	Objects  int       // that the reader serves
	Skipped  int       // documents of other groups
	Partial  bool      // there are faults, so objects may be missing
	Faults   []*Error  `json:"-"` // of the files that could not be read
	Warnings []string  // copies that differ, where only their order decided
	Captured time.Time // when a must-gather or an Insights archive was made; zero for other files
}

// ArchiveSummary fails with ErrUnsupported for a reader that is no archive.
func (r *Reader) ArchiveSummary() (_ *ArchiveSummary, err error) {
	c := begin()
	defer c.end(&err)
	found := C.occonfig_archive_describe(orZero(r).handle.use(c))
	if found == nil {
		return nil, errorf(ErrUnsupported, "the reader is no archive")
	}
	summary := result[ArchiveSummary](c, found.raw)
	summary.Faults = each(unsafe.Slice(found.faults.items, found.faults.len), copyError)
	return summary, nil
}

// CheckArchive returns the fault of a file that could not be read and may hold such objects.
func (r *Reader) CheckArchive(apiVersion, resource string) (err error) {
	c := begin()
	defer c.end(&err)
	c.check(C.occonfig_archive_check(orZero(r).handle.use(c), c.text(apiVersion), c.text(resource), c.error))
	return nil
}

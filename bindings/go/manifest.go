package occonfig

// #include <occonfig/manifest.h>
import "C"

import (
	"io"
	"os"
	"unsafe"
)

// Manifest is one object, and what Schema.Validate is to be told of it.
type Manifest struct {
	Object        *Object
	Item          string // its place in its document, such as "items[2]"
	Nested        bool   // its request is RequestNested
	Masked        bool   // it is from Insights, and needs AllowMasked
	BearsOnOthers bool   // the checks of other objects look for it in Together
}

// Manifests is what FindManifests found.
type Manifests struct {
	Items    []Manifest
	Skipped  int // documents that are no objects, and files that are something else
	Warnings []string
}

// ManifestOptions are for FindManifests.
type ManifestOptions struct {
	Nested  bool     // also finds the objects and patches inside other documents
	Exclude []string // shell patterns for the ends of paths
	Schema  *Schema  // whose groups matter besides config.openshift.io
}

func (c *call) filesBelow(directory string, excluded []string) []string {
	var files *C.occonfig_manifest_files
	c.check(C.occonfig_manifest_files_find(&files, c.text(directory), c.texts(excluded), c.error))
	defer C.occonfig_manifest_files_free(files)
	for _, fault := range goStrings(files.faults) {
		fail(errorf(ErrIO, "%s", fault))
	}
	return goStrings(files.paths)
}

// readManifest stops just past the library's size limit, so that parsing refuses a longer file.
func readManifest(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, 64<<20+1))
}

func (all *Manifests) add(path string, found bool, options *ManifestOptions) (err error) {
	c := begin()
	defer c.end(&err)
	text, err := readManifest(path)
	if err != nil {
		return errorf(ErrIO, "%w", err)
	}
	var made *C.occonfig_manifests
	terminated := (*C.char)(unsafe.Pointer(pin(c, append(text, 0)...)))
	c.check(C.occonfig_manifests_parse(&made, terminated, size(len(text)), &C.occonfig_manifest_options{
		size:   C.sizeof_occonfig_manifest_options,
		file:   c.text(path),
		schema: c.optionalSchema(options.Schema),
		found:  C.bool(found),
		nested: C.bool(options.Nested),
	}, c.error))
	defer C.occonfig_manifests_free(made)

	for _, item := range unsafe.Slice(made.items, made.len) {
		object := c.keep(item.object)
		all.Items = append(all.Items, Manifest{&object, C.GoString(item.item), bool(item.nested),
			bool(item.masked), bool(item.bears_on_others)})
	}
	all.Skipped += int(made.skipped)
	all.Warnings = append(all.Warnings, goStrings(made.warnings)...)
	return nil
}

// FindManifests returns the objects in a file or below a directory, of any group, as
// `occonfig validate` finds them. A file of a directory that does not parse is skipped, unless it
// mentions a group that matters.
func FindManifests(path string, options *ManifestOptions) (_ *Manifests, err error) {
	c := begin()
	defer c.end(&err)
	options = orZero(options)
	info, err := os.Stat(path)
	paths, isDirectory := []string{path}, err == nil && info.IsDir()
	if isDirectory {
		paths = c.filesBelow(path, options.Exclude)
	}
	all := new(Manifests)
	for _, file := range paths {
		if err := all.add(file, isDirectory, options); err != nil {
			return nil, err
		}
	}
	return all, nil
}

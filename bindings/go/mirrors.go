package occonfig

// #include <occonfig/mirrors.h>
import "C"

import "context"

// Mirrors says from where a cluster's nodes would pull an image.
type Mirrors struct {
	Image      string            // in full
	Sources    []string          // the references that a node would try, in order
	DecidedBy  *MirrorEntry      // has the closest scope; nil if none matches
	Candidates []MirrorCandidate // the sources, and those that are blocked
	Warnings   []string
}

// MirrorCandidate is a place that the image could come from.
type MirrorCandidate struct {
	Reference string
	GivenBy   *MirrorEntry // nil for the image itself
	BlockedBy *MirrorEntry // nil if a node would try it
}

// MirrorEntry is an item of a list in a mirror set, an ImageContentSourcePolicy or the Image.
type MirrorEntry struct {
	Kind, Name string
	Field      string // "spec.imageDigestMirrors[0]"
	Scope      string // the source or registry that it is about
}

// MirrorsOf resolves an image by the objects, or gives ErrInvalid if the machine-config operator
// refuses them.
func MirrorsOf(image string, objects ...any) (_ *Mirrors, err error) {
	c := begin()
	defer c.end(&err)
	var mirrors *C.occonfig_mirrors
	c.check(C.occonfig_mirrors_of(&mirrors, c.objects(objects), c.text(image), c.error))
	defer C.occonfig_mirrors_free(mirrors)
	return result[Mirrors](c, mirrors.raw), nil
}

// Mirrors is MirrorsOf for the objects that the reader holds. An archive needs the group
// operator.openshift.io.
func (r *Reader) Mirrors(ctx context.Context, image string) (_ *Mirrors, err error) {
	c := begin()
	defer c.end(&err)
	var mirrors *C.occonfig_mirrors
	c.check(C.occonfig_mirrors_read(&mirrors, c.reader(ctx, r), c.text(image), c.error))
	defer C.occonfig_mirrors_free(mirrors)
	return result[Mirrors](c, mirrors.raw), nil
}

package occonfig

// #include <occonfig/rbac.h>
import "C"

import (
	"context"
	"strings"
)

// CoreGroup names Kubernetes' core group in an archive's options, and in a Need, where "" is
// config.openshift.io.
const CoreGroup = "core"

// Need is a right that a program needs.
type Need struct {
	Verbs       string // separated by commas
	Resource    string // the plural; or a path that is no resource, such as "/metrics"
	Name        string // "" for every object
	Subresource string
	Group       string // config.openshift.io by default
	Namespace   string // "" for the whole cluster
}

func (c *call) needs(needs []Need) *C.occonfig_need {
	return pin(c, each(needs, func(need Need) C.occonfig_need {
		group := c.optional(need.Group)
		if need.Group == CoreGroup {
			group = c.text("")
		}
		return C.occonfig_need{
			verbs:       c.optional(need.Verbs),
			resource:    c.optional(need.Resource),
			name:        c.optional(need.Name),
			subresource: c.optional(need.Subresource),
			group:       group,
			namespace_:  c.optional(need.Namespace),
		}
	})...)
}

// Right is one verb on one thing, as a server names it: the core group is "".
type Right struct{ Verb, Group, Resource, Subresource, Name, Namespace string }

// Need is the same right in the form that Review, Roles and Fake.Grant take.
func (r Right) Need() Need {
	need := Need{Verbs: r.Verb, Resource: r.Resource, Name: r.Name, Subresource: r.Subresource,
		Group: r.Group, Namespace: r.Namespace}
	if r.Group == "" && !strings.HasPrefix(r.Resource, "/") { // a path has no group
		need.Group = CoreGroup
	}
	return need
}

// Access is the answer to a review of needs.
type Access struct {
	Allowed bool
	Missing []Right
	Message string // the user, each missing right and the rules that grant them

	// MissingRoles are those that the user is bound to, and that a Policy lacks.
	MissingRoles []MissingRole
}

// MissingRole is a role that a binding refers to.
type MissingRole struct{ Kind, Name, BindingKind, BindingName string }

func (c *call) access(access *C.occonfig_access) *Access {
	defer C.occonfig_access_free(access)
	return result[Access](c, access.raw)
}

// Review asks the cluster about every need. A missing right is no error.
func (r *Reader) Review(ctx context.Context, needs ...Need) (_ *Access, err error) {
	c := begin()
	defer c.end(&err)
	var access *C.occonfig_access
	c.check(C.occonfig_rbac_review(&access, c.reader(ctx, r), c.needs(needs), size(len(needs)), c.error))
	return c.access(access), nil
}

// Preflight is Review, but fails with ErrForbidden and the review's message.
func (r *Reader) Preflight(ctx context.Context, needs ...Need) (err error) {
	c := begin()
	defer c.end(&err)
	c.check(C.occonfig_rbac_preflight(c.reader(ctx, r), c.needs(needs), size(len(needs)), c.error))
	return nil
}

// RoleOptions name the subjects to bind; with no subject there are no bindings.
type RoleOptions struct {
	ServiceAccount string // "NAMESPACE/NAME"
	User           string
	Name           string // of roles and bindings; by default after the subject
}

func (c *call) roleOptions(options *RoleOptions) *C.occonfig_role_options {
	options = orZero(options)
	return &C.occonfig_role_options{
		size:            C.sizeof_occonfig_role_options,
		service_account: c.optional(options.ServiceAccount),
		user:            c.optional(options.User),
		name:            c.optional(options.Name),
	}
}

// Roles returns the least roles that grant the needs, and their bindings.
func Roles(needs []Need, options *RoleOptions) (_ []*Object, err error) {
	c := begin()
	defer c.end(&err)
	return decodeAll[Object](c, itemsOf(c.made(func(list **C.occonfig_object) C.occonfig_code {
		return C.occonfig_rbac_roles(list, c.needs(needs), size(len(needs)), c.roleOptions(options), c.error)
	})))
}

// Policy decides as a server's RBAC would, from roles and bindings alone.
type Policy struct{ handle *handle[*C.occonfig_policy] }

func ownPolicy(policy *C.occonfig_policy) *Policy {
	return &Policy{own(policy, func(policy *C.occonfig_policy) { C.occonfig_policy_free(policy) })}
}

// NewPolicy makes a policy of the roles and bindings among the objects.
func NewPolicy(objects ...any) (_ *Policy, err error) {
	c := begin()
	defer c.end(&err)
	var policy *C.occonfig_policy
	c.check(C.occonfig_policy_new(&policy, c.objects(objects), c.error))
	return ownPolicy(policy), nil
}

// Policy makes one of all the roles and bindings that the reader lists.
func (r *Reader) Policy(ctx context.Context) (_ *Policy, err error) {
	c := begin()
	defer c.end(&err)
	var policy *C.occonfig_policy
	c.check(C.occonfig_policy_read(&policy, c.reader(ctx, r), c.error))
	return ownPolicy(policy), nil
}

// Review decides for a user who is in the groups, and in those that authentication adds.
func (p *Policy) Review(user string, groups []string, needs ...Need) (_ *Access, err error) {
	c := begin()
	defer c.end(&err)
	var access *C.occonfig_access
	c.check(C.occonfig_policy_review(&access, orZero(p).handle.use(c), c.text(user), c.texts(groups),
		c.needs(needs), size(len(needs)), c.error))
	return c.access(access), nil
}

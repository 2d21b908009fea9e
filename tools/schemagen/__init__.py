"""From OpenShift's CRDs to schema/, and from schema/ to code.

variants, facts    the record in schema/: what holds, and where
crds               a release's CRDs into that record
names, ledger      the names and the order that the ABI fixes
model              both together, as the types that an emitter walks
c_*                the C emitters
go_types           the Go emitter
"""

GROUP = "config.openshift.io"


class SchemaError(Exception):
    """Something that the person who runs the tool has to resolve."""

"""Sends each request to a real kube-apiserver and to the fake, and holds them to one answer."""

import json

APPLY = "application/apply-patch+yaml"
MERGE = "application/merge-patch+json"
JSON_PATCH = "application/json-patch+json"
STRATEGIC = "application/strategic-merge-patch+json"

# What two servers never agree on.
UNIQUE = {"uid", "resourceVersion", "creationTimestamp", "deletionTimestamp", "time"}
UNIQUE |= {"clusterIP", "clusterIPs", "token", "expirationTimestamp"}


def blurred(value):
    if isinstance(value, list):
        return [blurred(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {key: "*" if key in UNIQUE else blurred(item) for key, item in value.items()}


def comparable(status, reply, with_fields=False):
    if reply.get("kind") == "Status":
        causes = reply.get("details", {}).get("causes", [])
        fields = {cause.get("field") for cause in causes if with_fields or status == 409}
        return status, reply.get("reason"), fields
    if "items" in reply:
        return status, [item["metadata"]["name"] for item in reply["items"]]
    made = blurred(reply)
    if managers := made.get("metadata", {}).get("managedFields"):
        managers.sort(key=lambda entry: json.dumps(entry, sort_keys=True))
    return status, made


class Twins:
    def __init__(self, real, fake):
        self.real, self.fake = real, fake
        self.told = []

    def answers(self, method, path, body=None, media=None):
        """Both replies. An update gets the version that its server holds, unless it has one."""
        self.told.append(f"{method} {path} {media} {json.dumps(body)}")
        for server in self.real, self.fake:
            sent = body
            if method == "PUT" and "resourceVersion" not in body["metadata"]:
                held = server.request("GET", path.partition("?")[0])[1].get("metadata", {})
                version = {"resourceVersion": held.get("resourceVersion", "")}
                sent = {**body, "metadata": {**body["metadata"], **version}}
            yield server.request(method, path, sent, content_type=media)

    def send(self, method, path, body=None, media=None, status=None, with_fields=False):
        """The real server's status and reply, which the fake's must match."""
        if method in ("POST", "PUT", "PATCH") and "fieldManager" not in path:
            path += ("&" if "?" in path else "?") + "fieldManager=test"
        wanted, got = self.answers(method, path, body, media)
        story = "\n".join([*self.told[-12:], json.dumps(wanted), json.dumps(got)])
        assert comparable(*got, with_fields) == comparable(*wanted, with_fields), story
        assert status in (None, wanted[0]), story
        return wanted

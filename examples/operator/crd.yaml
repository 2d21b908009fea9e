apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: shops.operator.example.com
spec:
  group: operator.example.com
  names: {kind: Shop, plural: shops}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Version, type: string, jsonPath: .status.version}
        - {name: Problem, type: string, jsonPath: .status.problem}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                version: {type: string}
                manifests: &locations
                  type: array
                  items:
                    type: object
                    required: [url]
                    properties:
                      url: {type: string}
                      checksum: {type: string}
                additionalManifests: *locations
            status:
              type: object
              properties:
                version: {type: string}
                problem: {type: string}

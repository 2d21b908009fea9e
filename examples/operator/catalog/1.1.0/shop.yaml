apiVersion: v1
kind: ServiceAccount
metadata:
  name: shop
  labels:
    app.kubernetes.io/version: 1.1.0
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: shop-settings
  labels:
    app.kubernetes.io/version: 1.1.0
data:
  currency: EUR

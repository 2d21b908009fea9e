apiVersion: v1
kind: ConfigMap
metadata:
  name: shop-prices
  labels:
    app.kubernetes.io/version: 1.0.0
data:
  apple: "2"

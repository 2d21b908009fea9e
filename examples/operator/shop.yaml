apiVersion: operator.example.com/v1
kind: Shop
metadata:
  name: corner
spec:
  version: "1.1"

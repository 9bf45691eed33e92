apiVersion: example.com/v1
kind: Route
metadata:
  name: shop
spec:
  backend: shop
  protocol: HTTP
  attempts: 1

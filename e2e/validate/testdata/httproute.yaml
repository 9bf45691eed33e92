apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: public, sectionName: https}]
  hostnames: [shop.example.com]
  rules:
  - matches:
    - path: {type: PathPrefix, value: /cart}
      method: GET
      headers: [{name: X-Version, value: two}]
    filters:
    - type: RequestHeaderModifier
      requestHeaderModifier: {add: [{name: X-Shop, value: main}], remove: [X-Debug]}
    backendRefs: [{name: cart, port: 8080, weight: 9}, {name: cart-next, port: 8080}]
    timeouts: {request: 10s, backendRequest: 5s}
  - filters:
    - type: RequestRedirect
      requestRedirect: {scheme: https, statusCode: 301, path: {type: ReplacePrefixMatch, replacePrefixMatch: /new}}

apiVersion: brokers.example.com/v1
kind: Broker
metadata:
  name: sample
spec:
  taints:
  - {key: example.com/broker, effect: NoSchedule}
  listeners:
  - {name: amqp, containerPort: 5672}
  override:
    ports:
    - {name: admin, containerPort: 443}

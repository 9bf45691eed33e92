apiVersion: example.com/v2
kind: Backup
metadata:
  name: nightly
spec:
  schedule: 0 3 * * *
  timeZone: Europe/Oslo
  keep: 7

apiVersion: 1
providers:
  - name: braid
    type: file
    options:
      path: /etc/grafana/dashboards

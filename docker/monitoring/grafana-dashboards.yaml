apiVersion: 1
providers:
  - name: helipad
    type: file
    options: { path: /etc/grafana/dashboards }

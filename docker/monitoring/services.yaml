# The monitoring profile of both layouts. Each adds its own list of Prometheus targets.
services:
  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ./alerts.yaml:/etc/prometheus/alerts.yaml:ro

  grafana:
    image: grafana/grafana:12.1.0
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/braid.json
    volumes:
      - ./grafana-datasource.yaml:/etc/grafana/provisioning/datasources/braid.yaml:ro
      - ./grafana-dashboards.yaml:/etc/grafana/provisioning/dashboards/braid.yaml:ro
      - ./dashboard.json:/etc/grafana/dashboards/braid.json:ro

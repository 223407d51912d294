global:
  scrape_interval: 5s

scrape_configs:
  - job_name: helipad
    static_configs:
      - targets: ["server:7778"]

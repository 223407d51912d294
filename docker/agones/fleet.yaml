# One helipad-server in each pod. docs/guides/agones.md explains it.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: helipad
spec:
  replicas: 2
  # An update spares the servers in use. With this label they get no more players, and stop once they are empty.
  allocationOverflow:
    labels:
      helipad-retiring: "true"
  template:
    spec:
      # The server drains on SIGTERM, so node upgrades and the cluster's autoscaler may evict it.
      eviction:
        safe: Always
      ports:
        # One host port for both protocols. Agones lists it as game-udp and game-tcp.
        - name: game
          protocol: TCPUDP
          containerPort: 7777
      health:
        initialDelaySeconds: 5
        periodSeconds: 5
        failureThreshold: 3
      counters:
        # The server sets both numbers.
        players:
          count: 0
          capacity: 64
      template:
        spec:
          # Longer than HELIPAD_DRAIN, with time to say goodbye.
          terminationGracePeriodSeconds: 130
          # Or a Service named helipad would set HELIPAD_PORT to a URL.
          enableServiceLinks: false
          containers:
            - name: server
              # Replace it with the image in your own registry.
              image: registry.example.com/helipad:0.1.0
              env:
                - { name: HELIPAD_AGONES, value: "true" }
                - { name: HELIPAD_DRAIN, value: "120" }
                - { name: HELIPAD_LOG_FORMAT, value: json }
                - { name: HELIPAD_OPS_PORT, value: "7778" }
                - { name: HELIPAD_OPS_BIND, value: "::" }
                - { name: HELIPAD_TOKEN_KEY_FILE, value: /secrets/token-key }
              volumeMounts:
                - { name: secrets, mountPath: /secrets, readOnly: true }
              resources:
                requests: { cpu: "1", memory: 256Mi }
                limits: { memory: 1Gi }
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: { drop: [ALL] }
          volumes:
            - name: secrets
              secret: { secretName: helipad }

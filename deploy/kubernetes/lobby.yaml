# Stateless lobbies, which also verify battles. Put an Ingress or a Gateway with TLS before the Service.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: midlane-lobby
spec:
  replicas: 2
  selector:
    matchLabels: { app: midlane-lobby }
  template:
    metadata:
      labels: { app: midlane-lobby }
    spec:
      # Or Kubernetes would set MIDLANE_* variables of its own.
      enableServiceLinks: false
      securityContext: { runAsNonRoot: true, fsGroup: 10001 }
      containers:
        - name: lobby
          image: midlane
          args: [serve, "--roles=lobby,verifier", --behind-proxy]
          envFrom:
            - secretRef: { name: midlane }
          ports:
            - { name: http, containerPort: 7777 }
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            initialDelaySeconds: 15
          # Not /readyz: when the store is down every lobby would be taken out at once, and with
          # them the WebSockets and the rejoining of running matches.
          readinessProbe:
            httpGet: { path: /healthz, port: http }
          resources:
            requests: { cpu: 500m, memory: 256Mi }
          volumeMounts:
            - { name: data, mountPath: /data }
      volumes:
        - { name: data, emptyDir: {} }
---
apiVersion: v1
kind: Service
metadata:
  name: midlane-lobby
spec:
  selector: { app: midlane-lobby }
  ports:
    - { name: http, port: 80, targetPort: http }

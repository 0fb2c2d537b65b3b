# Match nodes of one core each. Agones gives each a host port, and keeps two empty ones in reserve.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: midlane-match
spec:
  replicas: 2
  template:
    spec:
      ports:
        - { name: game, portPolicy: Dynamic, containerPort: 7777, protocol: UDP }
      health: { initialDelaySeconds: 30, periodSeconds: 5, failureThreshold: 3 }
      sdkServer: { grpcPort: 9357 }
      template:
        spec:
          # Or Kubernetes would set MIDLANE_* variables of its own.
          enableServiceLinks: false
          # Longer than a drain.
          terminationGracePeriodSeconds: 1830
          securityContext: { fsGroup: 10001 }
          containers:
            - name: match
              image: midlane
              args: [serve, --roles=match, --agones-port=9357]
              env:
                - name: MIDLANE_ADVERTISE
                  valueFrom: { fieldRef: { fieldPath: status.podIP } }
                - name: MIDLANE_STORE
                  valueFrom: { secretKeyRef: { name: midlane, key: MIDLANE_STORE } }
              resources:
                requests: { cpu: "1", memory: 1Gi }
              volumeMounts:
                - { name: data, mountPath: /data }
          volumes:
            - { name: data, emptyDir: {} }
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: midlane-match
spec:
  fleetName: midlane-match
  policy:
    type: Buffer
    buffer: { bufferSize: 2, minReplicas: 2, maxReplicas: 200 }

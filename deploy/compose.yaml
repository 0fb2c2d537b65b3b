# A small cluster on one machine: MongoDB, a lobby and two match nodes.
#   MIDLANE_ADMIN_TOKEN=$(openssl rand -hex 24) docker compose --file deploy/compose.yaml up --build
# Only this machine can play, unless HOST_IP is an address of its own that others reach.
name: midlane

x-server: &server
  image: midlane
  build: { context: .., dockerfile: deploy/Dockerfile }
  restart: on-failure
  depends_on:
    mongo: { condition: service_healthy }

x-store: &store
  MIDLANE_STORE: mongodb://mongo/midlane?replicaSet=midlane

x-node: &node
  <<: *server
  entrypoint: [sh, -c, 'exec midlane serve --roles match --advertise "$$(hostname -i)"']
  # Longer than a drain.
  stop_grace_period: 1830s

services:
  mongo:
    image: mongo:8
    # It has no password, so it publishes no port.
    command: [--replSet, midlane, --bind_ip_all]
    volumes: ["mongo:/data/db"]
    healthcheck:
      # The first check also makes the replica set.
      test:
        - CMD
        - mongosh
        - --quiet
        - --eval
        - >-
          try { rs.status() } catch (unset) { rs.initiate({ _id: "midlane", members: [{ _id: 0, host: "mongo:27017" }] }) };
          quit(db.hello().isWritablePrimary ? 0 : 1)
      interval: 5s
      retries: 24

  lobby:
    <<: *server
    environment:
      <<: *store
      MIDLANE_ROLES: lobby,relay,verifier
      MIDLANE_ADMIN_TOKEN: ${MIDLANE_ADMIN_TOKEN:?choose a secret of 16 or more characters}
      MIDLANE_RELAY_PORT: 7778
      MIDLANE_PUBLIC_RELAY: ${HOST_IP:-127.0.0.1}:7778
    ports: ["${HOST_IP:-127.0.0.1}:7777:7777/tcp", "${HOST_IP:-127.0.0.1}:7778:7778/udp"]

  node-1:
    <<: *node
    environment:
      <<: *store
      MIDLANE_PUBLIC_UDP: ${HOST_IP:-127.0.0.1}:7781
    ports: ["${HOST_IP:-127.0.0.1}:7781:7777/udp"]
    volumes: ["node-1:/data"]

  node-2:
    <<: *node
    environment:
      <<: *store
      MIDLANE_PUBLIC_UDP: ${HOST_IP:-127.0.0.1}:7782
    ports: ["${HOST_IP:-127.0.0.1}:7782:7777/udp"]
    volumes: ["node-2:/data"]

volumes:
  mongo:
  node-1:
  node-2:

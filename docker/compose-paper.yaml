# The layout of the virtual log paper: four brokers, with four backups and three coordinators in containers of their
# own. It has no passwords and is published on loopback only, on the ports of compose.yaml. Run `mvn package` first.
#
#   docker compose -f docker/compose-paper.yaml [--profile monitoring] up
#
# Clients on the host use 127.0.0.1:7400, and containers broker-0:7400, or with Kafka's protocol port 9092.
# A service's name ends in its node's id.
name: braid-paper

x-settings: &settings
  # Whoever reaches a node may read and delete everything. compose-secure.yaml has TLS and users.
  BRAID_AUTH_ALLOW_ANYONE: "true"
  BRAID_COORDINATORS: 8@coordinator-8:7400,9@coordinator-9:7400,10@coordinator-10:7400
  BRAID_BACKUPS: 4
  # Other containers come in on port 7400. The host comes in on this one, and is told the published addresses.
  BRAID_EXTERNAL_LISTEN: 0.0.0.0:7410

x-node: &node
  image: braid:local
  pull_policy: never
  # The heap and the memory budgets follow from this.
  mem_limit: 768m
  stop_grace_period: 30s

services:
  broker-0:
    <<: *node
    # This service builds the image for all.
    pull_policy: build
    build:
      context: ..
      dockerfile: docker/Dockerfile
      args: [BASE_IMAGE]
    environment:
      <<: *settings
      BRAID_NODE_ID: 0
      BRAID_NODE_ROLES: broker
      BRAID_ADVERTISE: broker-0:7400
      BRAID_EXTERNAL_ADVERTISE: 127.0.0.1:7400
      BRAID_KAFKA_EXTERNAL_LISTEN: 0.0.0.0:9102
      BRAID_KAFKA_EXTERNAL_ADVERTISE: 127.0.0.1:9092
    ports: ["127.0.0.1:7400:7410", "127.0.0.1:9092:9102", "127.0.0.1:7480:7480"]
    volumes: ["broker-0:/var/lib/braid"]

  broker-1:
    <<: *node
    environment:
      <<: *settings
      BRAID_NODE_ID: 1
      BRAID_NODE_ROLES: broker
      BRAID_ADVERTISE: broker-1:7400
      BRAID_EXTERNAL_ADVERTISE: 127.0.0.1:7401
      BRAID_KAFKA_EXTERNAL_LISTEN: 0.0.0.0:9102
      BRAID_KAFKA_EXTERNAL_ADVERTISE: 127.0.0.1:9093
    ports: ["127.0.0.1:7401:7410", "127.0.0.1:9093:9102", "127.0.0.1:7481:7480"]
    volumes: ["broker-1:/var/lib/braid"]

  broker-2:
    <<: *node
    environment:
      <<: *settings
      BRAID_NODE_ID: 2
      BRAID_NODE_ROLES: broker
      BRAID_ADVERTISE: broker-2:7400
      BRAID_EXTERNAL_ADVERTISE: 127.0.0.1:7402
      BRAID_KAFKA_EXTERNAL_LISTEN: 0.0.0.0:9102
      BRAID_KAFKA_EXTERNAL_ADVERTISE: 127.0.0.1:9094
    ports: ["127.0.0.1:7402:7410", "127.0.0.1:9094:9102", "127.0.0.1:7482:7480"]
    volumes: ["broker-2:/var/lib/braid"]

  broker-3:
    <<: *node
    environment:
      <<: *settings
      BRAID_NODE_ID: 3
      BRAID_NODE_ROLES: broker
      BRAID_ADVERTISE: broker-3:7400
      BRAID_EXTERNAL_ADVERTISE: 127.0.0.1:7403
      BRAID_KAFKA_EXTERNAL_LISTEN: 0.0.0.0:9102
      BRAID_KAFKA_EXTERNAL_ADVERTISE: 127.0.0.1:9095
    ports: ["127.0.0.1:7403:7410", "127.0.0.1:9095:9102", "127.0.0.1:7483:7480"]
    volumes: ["broker-3:/var/lib/braid"]

  backup-4:
    <<: *node
    environment:
      <<: *settings
      BRAID_NODE_ID: 4
      BRAID_NODE_ROLES: backup
      BRAID_ADVERTISE: backup-4:7400
      BRAID_EXTERNAL_ADVERTISE: 127.0.0.1:7404
    ports: ["127.0.0.1:7404:7410", "127.0.0.1:7484:7480"]
    volumes: ["backup-4:/var/lib/braid"]

  backup-5:
    <<: *node
    environment:
      <<: *settings
      BRAID_NODE_ID: 5
      BRAID_NODE_ROLES: backup
      BRAID_ADVERTISE: backup-5:7400
      BRAID_EXTERNAL_ADVERTISE: 127.0.0.1:7405
    ports: ["127.0.0.1:7405:7410", "127.0.0.1:7485:7480"]
    volumes: ["backup-5:/var/lib/braid"]

  backup-6:
    <<: *node
    environment:
      <<: *settings
      BRAID_NODE_ID: 6
      BRAID_NODE_ROLES: backup
      BRAID_ADVERTISE: backup-6:7400
      BRAID_EXTERNAL_ADVERTISE: 127.0.0.1:7406
    ports: ["127.0.0.1:7406:7410", "127.0.0.1:7486:7480"]
    volumes: ["backup-6:/var/lib/braid"]

  backup-7:
    <<: *node
    environment:
      <<: *settings
      BRAID_NODE_ID: 7
      BRAID_NODE_ROLES: backup
      BRAID_ADVERTISE: backup-7:7400
      BRAID_EXTERNAL_ADVERTISE: 127.0.0.1:7407
    ports: ["127.0.0.1:7407:7410", "127.0.0.1:7487:7480"]
    volumes: ["backup-7:/var/lib/braid"]

  coordinator-8:
    <<: *node
    environment:
      <<: *settings
      BRAID_NODE_ID: 8
      BRAID_NODE_ROLES: coordinator
      BRAID_ADVERTISE: coordinator-8:7400
      BRAID_EXTERNAL_ADVERTISE: 127.0.0.1:7408
    ports: ["127.0.0.1:7408:7410", "127.0.0.1:7488:7480"]
    volumes: ["coordinator-8:/var/lib/braid"]

  coordinator-9:
    <<: *node
    environment:
      <<: *settings
      BRAID_NODE_ID: 9
      BRAID_NODE_ROLES: coordinator
      BRAID_ADVERTISE: coordinator-9:7400
      BRAID_EXTERNAL_ADVERTISE: 127.0.0.1:7409
    ports: ["127.0.0.1:7409:7410", "127.0.0.1:7489:7480"]
    volumes: ["coordinator-9:/var/lib/braid"]

  coordinator-10:
    <<: *node
    environment:
      <<: *settings
      BRAID_NODE_ID: 10
      BRAID_NODE_ROLES: coordinator
      BRAID_ADVERTISE: coordinator-10:7400
      BRAID_EXTERNAL_ADVERTISE: 127.0.0.1:7410
    ports: ["127.0.0.1:7410:7410", "127.0.0.1:7490:7480"]
    volumes: ["coordinator-10:/var/lib/braid"]

  prometheus:
    extends: {file: monitoring/services.yaml, service: prometheus}
    profiles: [monitoring]
    volumes: ["./monitoring/targets-paper.yaml:/etc/prometheus/targets.yaml:ro"]

  grafana:
    extends: {file: monitoring/services.yaml, service: grafana}
    profiles: [monitoring]

volumes:
  broker-0:
  broker-1:
  broker-2:
  broker-3:
  backup-4:
  backup-5:
  backup-6:
  backup-7:
  coordinator-8:
  coordinator-9:
  coordinator-10:

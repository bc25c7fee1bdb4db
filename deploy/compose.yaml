# Untested: no test runs this file. Two processes, Redis, PostgreSQL and nginx.
# Put fullchain.pem and privkey.pem in deploy/tls/, and the three variables below in deploy/.env. Then:
#   docker compose -f deploy/compose.yaml up --build
name: footfall

x-environment: &environment
  DATABASE_URL: postgres://footfall:${POSTGRES_PASSWORD:?use letters and digits}@postgres/footfall
  REDIS_URL: redis://redis:6379
  FOOTFALL_MONITOR_PASSWORD: ${FOOTFALL_MONITOR_PASSWORD:?}
  FOOTFALL_TRUST_PROXY: "1"

x-process: &process
  build: { context: .., dockerfile: deploy/Dockerfile }
  restart: unless-stopped
  stop_grace_period: 15s
  # They share nginx's loopback, so nginx.conf serves as it is.
  network_mode: service:nginx
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }

services:
  p1:
    <<: *process
    command: [--host, 127.0.0.1, --port, "2567"]
    environment:
      <<: *environment
      FOOTFALL_PUBLIC_ADDRESS: ${FOOTFALL_HOST:?the host name, such as play.example.com}/p1

  p2:
    <<: *process
    command: [--host, 127.0.0.1, --port, "2568"]
    environment:
      <<: *environment
      FOOTFALL_PUBLIC_ADDRESS: ${FOOTFALL_HOST:?}/p2

  nginx:
    image: nginx:stable
    restart: unless-stopped
    ports: ["443:443"]
    volumes:
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro
      - ./tls:/etc/footfall/tls:ro

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: footfall
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, footfall]
      interval: 2s
      retries: 30

volumes:
  postgres:

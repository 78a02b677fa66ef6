# Put DISCORD_TOKEN in .env, then run `docker compose up --detach`. docs/operating.md covers the two profiles.
services:
  auxcord:
    build: .
    env_file: .env
    environment: # these describe the container, whatever .env says of the host
      AUXCORD_DATA_DIR: /data
      AUXCORD_WEB_HOST: 0.0.0.0
      AUXCORD_WEB_PORT: 8737
    ports:
      - 127.0.0.1:8737:8737
    volumes:
      - data:/data
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    depends_on:
      postgres:
        condition: service_healthy
        required: false

  postgres:
    profiles: [postgres]
    image: postgres:17
    environment:
      POSTGRES_USER: auxcord
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql/data
    shm_size: 256mb
    restart: unless-stopped
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, auxcord]
      interval: 5s

  proxy:
    profiles: [https]
    image: caddy:2
    environment:
      AUXCORD_DOMAIN: ${AUXCORD_DOMAIN:-localhost}
    ports:
      - 80:80
      - 443:443
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    restart: unless-stopped

volumes:
  certificates:
  data:
  postgres:

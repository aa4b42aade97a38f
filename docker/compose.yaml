# A Neo4j for a lab to share, with the web site and the annograph command. See docs/lab-server.md.
name: annograph

services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    stop_grace_period: 2m
    ports:
      - 127.0.0.1:7687:7687
      - 127.0.0.1:7474:7474
    volumes:
      - graph:/data
    environment:
      NEO4J_AUTH: neo4j/${ANNOGRAPH_NEO4J_PASSWORD:?choose a password of 8 or more characters}
      NEO4J_server_memory_heap_max__size: ${ANNOGRAPH_HEAP:-8g}
      NEO4J_server_memory_pagecache_size: ${ANNOGRAPH_PAGE_CACHE:-2g}
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      # Nothing is reported to the vendor.
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      # LOAD CSV reads neither files nor URLs.
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_internal_dbms_cypher__ip__blocklist: 0.0.0.0/0,::/0
    healthcheck:
      # The password goes by the environment, which keeps it out of the process list.
      test:
        - CMD-SHELL
        - NEO4J_USERNAME=neo4j NEO4J_PASSWORD="$${NEO4J_AUTH#neo4j/}" cypher-shell 'RETURN 1'
      interval: 15s
      timeout: 15s
      retries: 5
      start_period: 2m

  annograph:
    profiles: [command]
    build:
      context: ..
      dockerfile: docker/Dockerfile
    depends_on:
      neo4j:
        condition: service_healthy
    volumes:
      - ${ANNOGRAPH_FILES:-.}:/data
      - state:/state
    environment:
      ANNOGRAPH_NEO4J_URI: bolt://neo4j:7687
      ANNOGRAPH_NEO4J_USERNAME: neo4j
      ANNOGRAPH_NEO4J_PASSWORD: ${ANNOGRAPH_NEO4J_PASSWORD:?choose a password of 8 or more characters}

  site:
    profiles: !reset []
    extends: annograph
    restart: unless-stopped
    # Within the container the site listens to all. The port is published on loopback only.
    command: serve --host 0.0.0.0 ${ANNOGRAPH_SITE_OPTIONS:-}
    ports:
      - 127.0.0.1:8642:8642
    # The site needs none of the host's files.
    volumes: !override
      - state:/state

volumes:
  graph:
  state:

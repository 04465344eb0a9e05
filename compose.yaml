services:
  pincite:
    build: .
    init: true
    # It also tries again if Chroma was not yet listening.
    restart: unless-stopped
    depends_on: [chroma]
    environment:
      PINCITE_CHROMA: http://chroma:8000
    ports: ["127.0.0.1:8000:8000"]
    secrets: [tokens]
    volumes: ["pincite:/data"]

  # No port is published, since Chroma checks no credentials.
  chroma:
    image: chromadb/chroma:1.5.9
    restart: unless-stopped
    environment:
      ANONYMIZED_TELEMETRY: "False"
    volumes: ["chroma:/data"]

secrets:
  tokens:
    file: tokens.toml

volumes:
  pincite:
  chroma:

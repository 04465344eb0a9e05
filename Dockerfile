FROM python:3.11-slim

WORKDIR /build
COPY . .
# The second index has the CPU build of torch, without gigabytes of CUDA libraries.
RUN pip install --no-cache-dir --extra-index-url https://download.pytorch.org/whl/cpu \
        --constraint constraints.txt ".[serve]" \
    && useradd --uid 1000 --create-home --home-dir /data pincite

USER pincite
WORKDIR /data
# The store and the models are both under the home folder.
VOLUME /data
ENV PINCITE_STORE=/data/store
EXPOSE 8000
ENTRYPOINT ["pincite"]
CMD ["serve", "--host", "0.0.0.0", "--tokens", "/run/secrets/tokens"]

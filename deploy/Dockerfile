# Journey's server and web client. From the repository's root:
#   docker build --file deploy/Dockerfile --tag midlane .
FROM rust:1-bookworm AS build
RUN apt-get update \
    && apt-get install --yes --no-install-recommends protobuf-compiler libprotobuf-dev \
    && rustup target add wasm32-unknown-unknown
WORKDIR /source
COPY . .
RUN cargo xtask web && cargo build --locked --release --package journey --no-default-features --features agones,mongodb

FROM debian:bookworm-slim
RUN install --directory --owner 10001 --mode 700 /data
COPY --from=build /source/target/release/midlane /usr/local/bin/
COPY --from=build /source/target/web /usr/share/midlane/web
ENV MIDLANE_BIND=0.0.0.0 \
    MIDLANE_DATA_DIR=/data \
    MIDLANE_WEB_DIR=/usr/share/midlane/web \
    MIDLANE_LOG_LEVEL=info \
    MIDLANE_LOG_JSON=true
USER 10001
VOLUME /data
EXPOSE 7777/tcp 7777/udp
ENTRYPOINT ["midlane"]
CMD ["serve"]

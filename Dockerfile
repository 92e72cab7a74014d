# The server and its page. docs/server.md says how to run it.

FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --path . --root /out --no-default-features --features server
RUN tools/web /out/page

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates \
    && rm -r /var/lib/apt/lists \
    && install --directory --owner nobody /data
COPY --from=build /out/bin/dragback /usr/local/bin/
COPY --from=build /out/page /usr/local/share/dragback/page
USER nobody
VOLUME /data
EXPOSE 443/tcp 443/udp
ENTRYPOINT ["dragback", "serve", "--web", "/usr/local/share/dragback/page", "--data-dir", "/data"]

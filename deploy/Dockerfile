# Untested: no test builds or runs this image. From the repository's root:
#   docker build -f deploy/Dockerfile -t footfall .
#   docker run -p 2567:2567 -v footfall:/data footfall
FROM node:24-slim AS build
WORKDIR /app
COPY . .
RUN npm ci --ignore-scripts && npm run build && npm prune --omit=dev --ignore-scripts

FROM node:24-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/bin bin
COPY --from=build /app/dist dist
COPY --from=build /app/maps maps
RUN install -d -o node /data
USER node
VOLUME /data
EXPOSE 2567
# Node itself is the first process, so that it gets SIGTERM and saves.
ENTRYPOINT ["node", "bin/footfall.js", "serve", "--host", "0.0.0.0", "--data", "/data"]

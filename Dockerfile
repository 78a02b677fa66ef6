FROM python:3.13-slim AS build
WORKDIR /src
COPY requirements.txt requirements-dev.txt ./
RUN python -m venv /opt/auxcord \
    && /opt/auxcord/bin/pip install --no-cache-dir --requirement requirements.txt asyncpg --constraint requirements-dev.txt
COPY . .
RUN /opt/auxcord/bin/pip install --no-cache-dir --no-deps .

FROM python:3.13-slim
# matplotlib brings Latin, Greek and Cyrillic. These fonts add the other scripts of artists' names and emoji,
# and Pillow needs FriBiDi to order and join the letters of some.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fonts-noto-core fonts-wqy-microhei fonts-symbola libfribidi0 \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --create-home auxcord && install --directory --owner auxcord --mode 700 /data
COPY --from=build /opt/auxcord /opt/auxcord
ENV PATH=/opt/auxcord/bin:$PATH AUXCORD_DATA_DIR=/data AUXCORD_WEB_HOST=0.0.0.0 AUXCORD_WEB_PORT=8737
USER auxcord
WORKDIR /data
VOLUME /data
EXPOSE 8737
HEALTHCHECK --start-period=10m --timeout=10s \
    CMD ["python", "-c", "import os, urllib.request as web; web.urlopen(f\"http://127.0.0.1:{os.environ['AUXCORD_WEB_PORT']}/readyz\")"]
ENTRYPOINT ["auxcord"]
CMD ["run"]

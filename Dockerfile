FROM python:3.14-slim

COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && rm -r /source \
    && useradd --uid 1000 --create-home wardlight \
    && install -d -o wardlight -g wardlight -m 700 /data

ENV WARDLIGHT_DATA_DIR=/data WARDLIGHT_CACHE_DIR=/data/network HF_HOME=/data/downloads
USER wardlight
WORKDIR /data
VOLUME /data
CMD ["wardlight", "serve"]

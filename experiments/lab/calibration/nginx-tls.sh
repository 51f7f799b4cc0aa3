#!/bin/sh
# Serves "ok" over TLS on $PORT from one process, with a certificate that it makes and leaves in $CERTIFICATE_DIR.
set -eu
cd "$CERTIFICATE_DIR"
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=localhost \
  -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem
cat > nginx.conf <<CONF
daemon off; master_process off; pid pid; error_log stderr; events {}
http {
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  access_log off; keepalive_requests 1000000000;
  server {
    listen 127.0.0.1:$PORT ssl; ssl_certificate certificate.pem; ssl_certificate_key key.pem;
    location / { return 200 ok; }
  }
}
CONF
exec nginx -p "$PWD" -c nginx.conf

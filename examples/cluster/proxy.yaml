apiVersion: config.openshift.io/v1
kind: Proxy
metadata:
  name: cluster
spec:
  httpProxy: http://proxy.example.com:3128
  httpsProxy: http://proxy.example.com:3128
  noProxy: .example.com
status:
  httpProxy: http://proxy.example.com:3128
  httpsProxy: http://proxy.example.com:3128
  noProxy: .cluster.local,.example.com,.svc,10.128.0.0/14,127.0.0.1,169.254.169.254,172.30.0.0/16,192.0.2.0/24,2001:db8::/64,api-int.demo.example.com,fd01::/48,fd02::/112,localhost

---
web_server_name: shop.example.com

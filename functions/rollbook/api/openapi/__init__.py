"""The OpenAPI 3.1 document, made from the declarations of routes, kinds of entry and games.

Only `GET /v1/openapi.json` imports this package.
"""

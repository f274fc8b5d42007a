# Publishes the site on each push to main, and attaches it as a zip to each release.
# In a fork, first choose Settings > Pages > Source: GitHub Actions. See docs/embedding.md.
name: Publish

on:
  push:
    branches: [main]
  release:
    types: [published]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: python build.py --out playground
      - uses: actions/upload-pages-artifact@v4
        with:
          path: playground
      - if: github.event_name == 'release'
        run: python -m zipfile --create playground.zip playground
      - if: github.event_name == 'release'
        uses: actions/upload-artifact@v4
        with:
          name: zip
          path: playground.zip

  pages:
    if: github.event_name != 'release' # By default a tag may not deploy to Pages.
    needs: build
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4

  release:
    if: github.event_name == 'release'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: zip
      - run: gh release upload "$TAG" playground.zip --clobber
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          TAG: ${{ github.event.release.tag_name }}

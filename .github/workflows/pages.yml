# Tests and publishes the site on each push to main, and makes a release with its zip for each tag v*.
# In a fork, first choose Settings > Pages > Source: GitHub Actions. See docs/embedding.md.
name: Publish

on:
  push:
    branches: [main]
    tags: ["v*"]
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
      - name: Test the site that is about to be published
        run: python build.py --test
        env:
          NNP_SITE: ${{ github.workspace }}/playground
      - uses: actions/upload-pages-artifact@v5
        with:
          path: playground
      - if: github.ref_type == 'tag'
        run: python -m zipfile --create playground.zip playground
      - if: github.ref_type == 'tag'
        uses: actions/upload-artifact@v7
        with:
          name: zip
          path: playground.zip

  pages:
    if: github.ref_type != 'tag' # By default a tag may not deploy to Pages.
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
        uses: actions/deploy-pages@v5

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: zip
      # An immutable release takes no files once it is published. `gh release create` attaches them first.
      - run: |
          if gh release view "$TAG" > /dev/null 2>&1; then
            gh release upload "$TAG" playground.zip --clobber
          else
            gh release create "$TAG" playground.zip --verify-tag --generate-notes
          fi
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          TAG: ${{ github.ref_name }}

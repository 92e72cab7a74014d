# Publishes the game for browsers on GitHub Pages. In the repository's settings, set the source of
# Pages to GitHub Actions. A variable named DRAGBACK_DEFAULT_SERVER gives the page Quick match.
name: Page

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: page
  cancel-in-progress: true

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: tools/web target/page
        env:
          DRAGBACK_DEFAULT_SERVER: ${{ vars.DRAGBACK_DEFAULT_SERVER }}
      - uses: actions/upload-pages-artifact@v3
        with:
          path: target/page

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4

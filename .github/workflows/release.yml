name: Release
on:
  workflow_dispatch:
    inputs:
      version:
        description: The version to release, such as v1.2.3
        required: true
permissions:
  contents: write
  packages: write
concurrency: release
jobs:
  release:
    runs-on: ubuntu-24.04
    env:
      VERSION: ${{ inputs.version }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
      - name: Test and tag
        run: |
          [[ $VERSION =~ ^v[0-9]+\.[0-9]+\.[0-9]+$ ]]
          go test ./...
          git tag "$VERSION"
          echo "IMAGE=ghcr.io/${GITHUB_REPOSITORY,,}" >>"$GITHUB_ENV"
      - uses: goreleaser/goreleaser-action@v6
        with:
          version: v2.11.2
          args: release --clean
      - run: release/stage-image
      - uses: docker/setup-buildx-action@v3
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - id: image
        uses: docker/build-push-action@v6
        with:
          context: dist/image
          platforms: linux/amd64,linux/arm64
          push: true
          tags: ${{ env.IMAGE }}:${{ inputs.version }},${{ env.IMAGE }}:latest
          labels: org.opencontainers.image.source=${{ github.server_url }}/${{ github.repository }}
      # A user's runner pulls with no login, so no tag may move until that works.
      - name: Start the image as a stranger
        env:
          DIGEST: ${{ steps.image.outputs.digest }}
        run: release/try-image "$IMAGE@$DIGEST" "$VERSION"
      - name: Pin the image, and publish
        env:
          DIGEST: ${{ steps.image.outputs.digest }}
          GH_TOKEN: ${{ github.token }}
        run: |
          release/pin-action "$IMAGE@$DIGEST"
          release/tag-release "$VERSION"
          gh release create "$VERSION" --verify-tag --generate-notes dist/*.tar.gz dist/*.zip dist/checksums.txt

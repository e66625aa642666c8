FROM gcr.io/oss-fuzz-base/base-builder-rust
RUN . /etc/os-release && \
    curl -fsSL https://apt.llvm.org/llvm-snapshot.gpg.key -o /etc/apt/trusted.gpg.d/llvm.asc && \
    echo "deb https://apt.llvm.org/$VERSION_CODENAME/ llvm-toolchain-$VERSION_CODENAME-22 main" >/etc/apt/sources.list.d/llvm.list && \
    apt-get update && apt-get install -y llvm-22-dev clang-22 patchelf zip
COPY . $SRC/bitparity
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/bitparity

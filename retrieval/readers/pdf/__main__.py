from retrieval.readers.isolation import serve
from retrieval.readers.pdf.reader import read

if __name__ == "__main__":
    serve(read)

"""The baseline's search, by sentence-transformers and a plain Chroma client: stock_search.py CHROMA_FOLDER QUERY"""

import sys

import chromadb
from sentence_transformers import SentenceTransformer

MODEL = "ibm-granite/granite-embedding-97m-multilingual-r2"

if __name__ == "__main__":
    client = chromadb.PersistentClient(sys.argv[1], settings=chromadb.Settings(anonymized_telemetry=False))
    collection = client.get_collection("pincite", embedding_function=None)
    print(collection.query(SentenceTransformer(MODEL).encode(sys.argv[2:]), n_results=5)["ids"])

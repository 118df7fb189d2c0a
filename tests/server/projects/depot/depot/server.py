from depot.handlers import register
from wirepact import Server

print("stray at import")

server = register(Server("depot.contracts"))

if __name__ == "__main__":
    server.run()

CREATE TABLE ipam_subnet (
    subnet_id INT PRIMARY KEY,
    vrf VARCHAR(8),
    cidr VARCHAR(20),
    gateway VARCHAR(15),
    state VARCHAR(4)
);

CREATE TABLE ipam_claim (
    claim_id INT PRIMARY KEY,
    vrf VARCHAR(8),
    address VARCHAR(40),
    purpose VARCHAR(10),
    released_on DATE
);

CREATE TABLE ipam_vlan (
    subnet_id INT,
    vlan INT
);

CREATE TABLE ipam_free_range (
    subnet_id INT,
    first_ip VARCHAR(15),
    last_ip VARCHAR(15) NOT NULL,
    ip_cnt INT NOT NULL,
    PRIMARY KEY (subnet_id, first_ip)
);

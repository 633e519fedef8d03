package dev.tidings.transport.httpclient;

import dev.tidings.transport.common.HostLookup;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells the addresses of the public Internet from all others, by IANA's special-purpose registries.
 */
public final class PublicAddresses {
  private static final List<Block> RESERVED =
      blocks(
          "0.0.0.0/8",
          "10.0.0.0/8",
          "100.64.0.0/10",
          "127.0.0.0/8",
          "169.254.0.0/16",
          "172.16.0.0/12",
          "192.0.0.0/24",
          "192.0.2.0/24",
          "192.88.99.0/24",
          "192.168.0.0/16",
          "198.18.0.0/15",
          "198.51.100.0/24",
          "203.0.113.0/24",
          "224.0.0.0/3",
          // Azure's host agent, which only looks public.
          "168.63.129.16/32",
          // With Teredo and 6to4, which tunnel to any IPv4 address.
          "[2001::]/23",
          "[2001:db8::]/32",
          "[2002::]/16",
          "[3fff::]/20");
  private static final Block GLOBAL_UNICAST = Block.parse("[2000::]/3");

  /** The IPv4-mapped and the NAT64 prefix, each of which an IPv4 address follows. */
  private static final List<Block> EMBEDDING =
      List.of(
          new Block(HexFormat.of().parseHex("00000000000000000000ffff00000000"), 96),
          Block.parse("[64:ff9b::]/96"));

  private static final String OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
  private static final Pattern LITERAL = Pattern.compile("\\[.*|(" + OCTET + "\\.){3}" + OCTET);

  /** Resolvers disagree on numbers such as {@code 0177.0.0.1} and {@code 0x7f.1}. */
  private static final Pattern NEVER_PUBLIC =
      Pattern.compile("(.*\\.)?(localhost|\\d+|0x\\p{XDigit}*)\\.?");

  private PublicAddresses() {}

  /** A host has an address that is not public. */
  static final class Refusal extends UnknownHostException {
    private static final long serialVersionUID = 1L;
  }

  /** False if the URL's host shows, with no look-up, that it is not public. */
  public static boolean mayHold(WebUrl url) {
    if (!LITERAL.matcher(url.host()).matches()) {
      return !NEVER_PUBLIC.matcher(url.host()).matches();
    }
    try {
      return isPublic(InetAddress.getByName(url.host()).getAddress());
    } catch (UnknownHostException e) {
      return false;
    }
  }

  /** A resolver that gives a host's addresses only if every one of them is public. */
  static HostLookup only(HostLookup resolver) {
    return host -> {
      InetAddress[] addresses = resolver.addresses(host);
      if (!Arrays.stream(addresses).allMatch(it -> isPublic(it.getAddress()))) {
        throw new Refusal();
      }
      return addresses;
    };
  }

  private static boolean isPublic(byte[] address) {
    if (EMBEDDING.stream().anyMatch(block -> block.holds(address))) {
      return isPublic(Arrays.copyOfRange(address, 12, 16));
    }
    return (address.length == 4 || GLOBAL_UNICAST.holds(address))
        && RESERVED.stream().noneMatch(block -> block.holds(address));
  }

  private static List<Block> blocks(String... cidrs) {
    return Stream.of(cidrs).map(Block::parse).toList();
  }

  @SuppressWarnings("ArrayRecordComponent") // Blocks are never compared.
  private record Block(byte[] base, int bits) {
    static Block parse(String cidr) {
      String[] parts = cidr.split("/", -1);
      try {
        return new Block(InetAddress.getByName(parts[0]).getAddress(), Integer.parseInt(parts[1]));
      } catch (UnknownHostException e) {
        throw new IllegalArgumentException(cidr, e);
      }
    }

    boolean holds(byte[] address) {
      int rest = base.length * Byte.SIZE - bits;
      return address.length == base.length
          && new BigInteger(1, address).xor(new BigInteger(1, base)).bitLength() <= rest;
    }
  }
}
